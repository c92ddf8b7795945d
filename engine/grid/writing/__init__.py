"""A grid as a chart, a Word document, a PDF and a workbook."""
