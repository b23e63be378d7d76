-- One row is something that a person typed, a tool call that an assistant made for them, or a cron job. Copies are
-- gone and personal details are pseudonyms. A history without times has null for `at_seconds` and `day`.
select
    e.person,
    e.event_no,
    e.file,
    e.line,
    e.source,
    e.kind,
    e.session_no,
    e.at_seconds,
    timezone(e.zone, to_timestamp(e.at_seconds))::date as day,
    e.seconds,
    e.tool,
    e.text
from history_rows as e
order by e.event_no
