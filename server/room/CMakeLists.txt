lifeboard_module(room
    SOURCES
        credentials.c
        member.c
        members.c
        moderation.c
        players.c
        requests.c
        room.c
        speech.c
        transcript.c
        uplink.c
    USES view channel protocol system)
