"""Runs a tree's own Python for saltern, with nothing but the standard library. src/bridge is the other end.

    supervisor   the warm process, which forks a worker for each request
    link         calls in both directions, and the stop that ends a call
    codec, heap  values, and the containers that both sides hold
    objects      what is no plain data, used from the other side
    guard        notices code that touches the host
    sources      the tree's files and their imports; missing has the libraries that are not installed
    loader       Salt's loader, with dunders and stand_ins
    services     what saltern asks for

A worker serves one request and exits, so module-level state here belongs to that request.
"""
