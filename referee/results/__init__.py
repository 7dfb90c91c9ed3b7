"""What was played: records, their store, DataFrames and exports."""
