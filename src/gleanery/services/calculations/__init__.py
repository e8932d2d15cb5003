"""Reads that go through a whole stage or project: in the request if small, or else as a job."""
