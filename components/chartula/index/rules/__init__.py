"""Rules that read numbers, sums and dates from their wording. They know no spaCy."""
