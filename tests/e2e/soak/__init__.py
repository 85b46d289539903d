"""What long_soak.py is made of: a rig with its pools, and the troubles that befall it."""
