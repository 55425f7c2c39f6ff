"""The web app: pages for people, a JSON API for programs, and the guards in front of both."""
