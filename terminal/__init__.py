"""What the command prints: progress, tables and reports."""
