"""Looking after a home full of clients: what changed in the inbox, how each stands, and erasing one."""
