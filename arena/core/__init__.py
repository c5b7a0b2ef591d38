"""What the authors of strategies and games extend and use."""
