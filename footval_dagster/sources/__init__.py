"""One module or folder per provider: its files or replies in, core tables out."""
