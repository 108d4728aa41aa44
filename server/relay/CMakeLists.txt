lifeboard_module(relay
    SOURCES
        downlink.c
        forwarder.c
        frame_codec.c
        origin.c
        proxy.c
        records.c
        relay.c
        remote.c
        remote_view.c
        replica.c
        subscription.c
    USES gateway link site view)
