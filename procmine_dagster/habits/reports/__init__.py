"""Word what was found: candidates, proposals, the chat report and skill packages."""
