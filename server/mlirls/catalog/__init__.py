"""What ODS declares, as data."""
