"""All that is drawn: the live panel, the views inside it, the dashboard around it, and the reports."""
