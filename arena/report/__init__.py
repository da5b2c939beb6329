"""The report: one HTML page that needs no network. `html_report.write_report` writes it."""
