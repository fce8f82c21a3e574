"""Rules with weights and ranges, which the kernel cannot hold."""
