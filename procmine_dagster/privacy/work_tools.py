"""Which apps and sites are known to be for work, from the catalogue and a client's settings."""

import re

from procmine_dagster import knowledge
from procmine_dagster.cleaning.catalogue import RULES, catalogue, is_browser, key
from procmine_dagster.cleaning.sites import name_from_domain, parse_address
from procmine_dagster.settings import Settings

_LISTS = knowledge.load("privacy_apps")
PRIVATE_WINDOW = "|".join(map(re.escape, _LISTS["private_windows"]["marks"]))
_PRIVATE_IP = re.compile(r"(?:10\.\d+|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+$")


def declared_tools(settings: Settings) -> tuple[str, ...]:
    """What the settings call a tool of the client's. An entry of the noise or discard list says the opposite."""
    apps = settings.apps
    ruled_out = set(map(key, (*apps.noise, *apps.discard)))
    renamed = [new for old, new in apps.names.items() if ruled_out.isdisjoint([key(old), key(new)])]
    lists = (settings.tools, settings.internal_apps, settings.automation_tools, settings.retired_tools, apps.keep)
    return (*(name for names in lists for name in names), *renamed)


def _is_in(app: str, name: str) -> bool:
    listed = _LISTS[name]
    is_listed = app in listed["apps"] or catalogue().groups.get(app) in listed["groups"]
    return is_listed and app not in listed.get("except", ())


def is_public_site(program: str, url: str) -> bool:
    """Whether a window, as it was recorded, is a web page at an address that is not the company network's."""
    host = parse_address(url)[0]
    if not host:
        return not program or is_browser(program)
    return "." in host and host.rpartition(".")[2] not in RULES["domains"]["private"] and not _PRIVATE_IP.match(host)


class WorkTools:
    """Apps are given by the name that they are reported under."""

    def __init__(self, declared: tuple[str, ...] = ()) -> None:
        self._declared = {_compared(name) for entry in declared for name in _names_of(entry)} - {""}

    def is_work_tool(self, app: str) -> bool:
        """Whether an app may be named with no further evidence."""
        return _compared(app) in self._declared or (app in catalogue().groups and not _is_in(app, "personal_use"))

    def is_business_system(self, app: str) -> bool:
        """Whether using an app shows a process to be work. Declaring Word as a tool does not make it one."""
        if _compared(app) in self._declared and (app not in catalogue().groups or _is_in(app, "personal_use")):
            return True
        return _is_in(app, "business_systems") and not _is_in(app, "personal_use")

    def is_listed(self, app: str) -> bool:
        return _compared(app) in self._declared or app in catalogue().groups

    def is_for_personal_use(self, app: str) -> bool:
        return _is_in(app, "personal_use") and not self.is_work_tool(app)

    def is_open_to_anyone(self, app: str, is_public_site: bool) -> bool:
        """Whether using an app says nothing of an employer. An unknown program was at least put on this computer."""
        return self.is_for_personal_use(app) or (is_public_site and not self.is_work_tool(app))

    def is_search(self, app: str) -> bool:
        """Whether an app leads to private matters as readily as to work."""
        return catalogue().groups.get(app) == "Search"

    def is_work_chat(self, app: str) -> bool:
        """Whether an app is a chat service that an employer runs."""
        return app in _LISTS["work_chat"]["apps"]


def _names_of(entry: str) -> list[str]:
    """An entry of the settings may be a name, a program or a host."""
    host, path = parse_address(entry.removeprefix("*."))
    by_host = [*catalogue().by_address(host, path)[:1]] or [name_from_domain(host)] if "." in host else []
    return [entry, catalogue().by_program(entry), *by_host]


def _compared(name: str) -> str:
    return re.sub(r"[\W_]", "", key(name))
