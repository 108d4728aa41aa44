// The table of one row that holds a board's card.
#include "store/site/cards.h"

#include "store/checksums.h"

void cards_put(Sql *sql, const StoredCard *stored) {
    const Card *card = &stored->card;
    const Picture *thumbnail = &stored->thumbnail;
    Rect positions = thumbnail->view.positions;
    Address address = card_is_of_archive(card) ? (Address){0} : card->maker.address;
    sql_run(sql,
            "REPLACE INTO card VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
            " ?, ?, ?, NULL)",
            WITH(NUMBER(card->created_ms), TEXT(card->maker.name),
                 BYTES(&card->maker.key, card->maker.has_key ? sizeof(Digest) : 0),
                 BYTES(&address, sizeof address), TEXT(card->secret),
                 BYTES(&card->template_secret, sizeof(Digest)),
                 BYTES(&card->template_token, sizeof(Digest)), NUMBER(stored->world_bytes),
                 NUMBER(thumbnail->generation), NUMBER(thumbnail->population),
                 NUMBER(thumbnail->view.level), NUMBER(positions.x), NUMBER(positions.y),
                 NUMBER(positions.w), NUMBER(positions.h),
                 TEXT(thumbnail->chunks.data ? thumbnail->chunks.data : ""),
                 NUMBER(card->sponsor.invite), NUMBER(card->is_seeded), TEXT(card->origin.name),
                 NUMBER(card->origin.created_ms), NUMBER(card->origin.season)));
}

void cards_read(Sql *sql, StoredCard *stored) {
    Statement *row = sql_query(sql,
                               "SELECT created_ms, name, key, address, secret, template_secret,"
                               " template_token, world_bytes, generation, population, level,"
                               " x, y, w, h, chunks, sponsor, seeded, source, source_created_ms,"
                               " season FROM card",
                               NULL);
    if (checksums_has_damage(sql, "card", 1, 1) || !sql_next(sql, row)) {
        sql_damaged(sql, "its card is missing or fails its checksum");
        return;
    }
    Card *card = &stored->card;
    card->created_ms = column_number(row, 0);
    column_copy_text(row, 1, card->maker.name, sizeof card->maker.name);
    card->maker.has_key = column_copy_bytes(row, 2, &card->maker.key, sizeof(Digest));
    column_copy_bytes(row, 3, &card->maker.address, sizeof(Address));
    column_copy_text(row, 4, card->secret, sizeof card->secret);
    column_copy_bytes(row, 5, &card->template_secret, sizeof(Digest));
    column_copy_bytes(row, 6, &card->template_token, sizeof(Digest));
    card->sponsor = (Credential){.invite = column_number(row, 16)};
    card->is_seeded = column_number(row, 17);
    column_copy_text(row, 18, card->origin.name, sizeof card->origin.name);
    card->origin.created_ms = column_number(row, 19);
    card->origin.season = column_number(row, 20);
    stored->world_bytes = (size_t)column_number(row, 7);
    stored->thumbnail = (Picture){column_number(row, 8), column_number(row, 9),
                                  .view = {(int)column_number(row, 10), column_rect(row, 11)}};
    buffer_append_text(&stored->thumbnail.chunks, column_text(row, 15));
}
