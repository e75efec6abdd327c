"""The future-value and performance-value papers as published, and the tests that they propose."""
