"""Readers of CSV, ARFF and Parquet files and of data frames. Start at `table_reader`."""
