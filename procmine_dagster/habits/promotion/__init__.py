"""The supervised step that installs a fix, and the way back."""
