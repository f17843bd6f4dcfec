"""What to render: options, validation, batches and course files."""
