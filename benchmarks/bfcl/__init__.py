"""The Berkeley Function Calling Leaderboard (BFCL), on a fixed sample of its cases."""
