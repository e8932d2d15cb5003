"""Every page, API route and command, timed as one project grows."""
