"""The pages, by subject. Each asks `decisions` and hands the answer to a template."""
