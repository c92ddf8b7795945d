"""Fonts, formats and one style for workbooks and PDFs."""
