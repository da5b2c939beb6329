"""The embedded simulator, match series, log analysis, reports and the command line."""
