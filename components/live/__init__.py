"""The live panel: Python computes every number at every slider stop, and the browser looks them up."""
