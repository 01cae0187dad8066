"""Text as people bring it: names, and spreadsheets of them. No service is known here."""
