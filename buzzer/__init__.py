"""Buzzer: an event-sourced college basketball ratings engine."""
