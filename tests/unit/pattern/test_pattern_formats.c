// The formats other than RLE, quirk by quirk.
#include "expect.h"

#include <stdio.h>

#define IN_LIFE "0,0 0 B3/S23 " GLIDER

TEST(plaintext_needs_no_comments_and_has_ragged_rows) {
    expect_reading("!Name: Glider\n!\n.O.\n..O\nOOO\n", IN_LIFE);
    expect_reading(".o\n..*\n! among the rows\nOOO", IN_LIFE);
    expect_reading("#N Glider\n.O\n..O\nOOO", IN_LIFE);
    expect_reading(".", "0,0 0 B3/S23 !");
}

TEST(a_blank_line_in_plaintext_is_an_empty_row) {
    expect_reading("O\n\n\nO\n\n", "0,0 0 B3/S23 o3$o!");
    expect_reading("!\n\nO", "0,1 0 B3/S23 o!");
    expect_reading("\n\nO", "0,0 0 B3/S23 o!");
}

TEST(plaintext_drawn_in_other_ways_is_refused_not_guessed) {
    expect_broken(".O\n..Q\nOOO", "line 2, column 3");
    expect_broken(".Q.\n..O\nOOO", "line 1, column 2");
    expect_broken("XX\n.O", "line 1, column 1");
    expect_broken("##.\n...", "line 1, column 1");
    expect_broken("..\n##", "line 2, column 1");
    expect_broken(" O\n  O\nOOO", "line 2, column 3: the rows are indented unevenly");
    expect_broken("O O\nOOO", "line 1, column 2");
}

TEST(a_rule_that_a_comment_only_mentions_is_warned_of) {
    expect_reading("!Runs in HighLife (B36/S23).\nO", "0,0 0 B3/S23 o! warning");
    expect_reading("!Rule: B3/S23\nO", "0,0 0 B3/S23 o!");
    expect_reading("!Rule: 23/36 or so\nO", "0,0 0 B3/S23 o! warning");
    expect_reading("#C RULE: Star Wars (MCell).\n2A!", "0,0 0 B3/S23 2o! warning");
    expect_reading("!Generation 5 in /2/3\nO", "0,0 0 B3/S23 o! warning");
    expect_reading("!Generation 5 in B3/S23\nO", "0,0 0 B3/S23 o!");
    expect_reading("!Maze, 23/3/4. The rule: move on\n!Rule:\nO", "0,0 0 B3/S23 o!");
}

TEST(life105_blocks_are_placed_and_merged) {
    expect_reading("#Life 1.05\n#D two blocks\n#N\n#P -1 -1\n.*\n.\n**\n#P 0 0\n.*\n**\n",
                   "-1,-1 0 B3/S23 " GLIDER);
    expect_reading("#Life 1.05\n#R 23/36\n#P 4 4\n*\n\n#P\n*\n", "4,4 0 B36/S23 o$o!");
    expect_reading("#Life 1.05\n.*\n..*\n***", IN_LIFE);
    expect_reading("#P 2 3\n*", "2,3 0 B3/S23 o!");
    expect_reading("#Life 1.05\n#N\n", "0,0 0 B3/S23 !");
    expect_broken("#Life 1.05\n#P 1\n*", "line 2, column 4");
    expect_broken("#Life 1.05\n#P 1 1\nwhat\n*", "line 3, column 1");
}

TEST(life106_is_absolute_coordinates) {
    expect_reading("#Life 1.06\n 0 -1\n+1\t0\n-1 1\n\n0,1\n1 1\n1 1", "-1,-1 0 B3/S23 " GLIDER);
    expect_reading("5 6\n6 6\n", "5,6 0 B3/S23 2o!");
    expect_reading("#Life 1.06\n#R Seeds\n0 0", "0,0 0 B2/S o!");
    expect_broken("#Life 1.06\nx 1\n2 2", "line 2, column 1");
    expect_broken("#Life 1.06\n1 1\n2", "line 3, column 2");
    expect_broken("#Life 1.06\n1 1 1", "line 2, column 5");
    expect_broken("1 2.5\n1 1", "line 1, column 4");
}

TEST(the_cells_count_for_more_than_a_wrong_signature) {
    expect_reading("#Life 1.06\n#P 1 1\n**", "1,1 0 B3/S23 2o!");
    expect_reading("#Life 1.05\n1 1", "1,1 0 B3/S23 o!");
    expect_reading("#Life 1.05\nx = 3, y = 3\n" GLIDER, IN_LIFE);
}

TEST(dblife_has_a_placement_and_run_counts) {
    expect_reading("! \"main\"\n4k28h@!\n.O\n2.O\n3O\n", "-28,-4 0 B3/S23 " GLIDER);
    expect_reading("!\nk@!\nO\n\n12.O", "0,-1 0 B3/S23 o2$12bo!");
    expect_reading("! no placement\n.O\n2.O\n3O", IN_LIFE);
    expect_broken("!\n@!\nO3", "line 3, column 3");
    expect_broken("!\n@!\nO\n2j@!\nO", "line 4, column 2");
}

TEST(a_macrocell_root_is_centred_one_row_below_the_origin) {
    expect_reading("[M2] (a test)\n#R B36/S23\n#G 12\n.*$..*$***$\n\n4 0 0 0 1\n",
                   "0,1 12 B36/S23 " GLIDER);
    expect_reading("[M2]\n*\n4 1 0 0 1\n", "-8,-7 0 B3/S23 o8$8bo!");
    expect_reading("[M2]\n*\n4 1 0 0 0\n5 2 0 0 0\n6 3 0 0 0\n7 0 4 4 0\n",
                   "-64,-63 0 B3/S23 64bo64$o!");
    expect_reading("[M2]\n*$", "-4,-3 0 B3/S23 o!");
    expect_reading("[M2]\n#R Life\n", "0,0 0 B3/S23 !");
}

TEST(macrocell_states_are_read_as_the_rule_has_them) {
    expect_reading("[M2]\n#R LifeHistory\n1 1 2 4 3\n2 0 0 0 1\n3 0 0 0 2\n4 0 0 0 3\n",
                   "6,7 0 B3/S23 o$bo!");
    expect_broken("[M2]\n1 0 2 0 0", "line 2, column 5: this cell has state 2");
    expect_unsupported("[M2]\n#R WireWorld\n1 0 2 3 0", "WireWorld");
}

TEST(a_damaged_macrocell_tree_is_refused) {
    expect_broken("[M2]\n*\n4 0 2 0 0", "line 3, column 5: no line above is node 2");
    expect_broken("[M2]\n*\n5 0 1 0 0", "line 3, column 5: node 1 has level 3");
    expect_broken("[M2]\n*\n4 0 1 0", "line 3, column 8");
    expect_broken("[M2]\n........*", "line 2, column 9");
    expect_broken("[M2]\n$$$$$$$$*", "line 2, column 9");
    expect_broken("[M2]\n#R Life:T4,4\n*\n", "line 3, column 1: the cell at -4,-3 lies outside");
    expect_reading("[M2]\n*\n**\n4 0 0 0 2", "0,1 0 B3/S23 2o! warning");
}

TEST(apgcodes_are_strips_of_columns) {
    expect_reading("xs4_33", "0,0 0 B3/S23 2o$2o!");
    expect_reading("  XQ4_153\n", "0,0 0 B3/S23 3o$2bo$bo!");
    expect_reading("xp2_1w1x1y01yz1zzg", "0,0 0 B3/S23 o2bo3bo4bo39bo14$o!");
    expect_reading("https://example.org/object/xp2_7/b36s23", "0,0 0 B36/S23 o$o$o!");
    expect_reading("xs0_0", "0,0 0 B3/S23 !");
    expect_reading("xs4_3", "0,0 0 B3/S23 o$o! warning");
    expect_broken("xs4_3?", "line 1, column 6");
    expect_broken("xs4_3y", "line 1, column 7");
    expect_broken("xs4_33\nand more", "line 2, column 1");
    expect_unsupported("yl144_1_16_afb5f3db", "holds no cells");
    expect_unsupported("xq1_3_03", "more than two states");
}

TEST(other_kinds_of_file_are_refused_by_name) {
    expect_unsupported("#MCell 4.20\n#GAME Rules table\n#L 3A", "Rules table");
    expect_unsupported("@RULE Mine\n@TABLE\n0 1", "rule tables");
    expect_unsupported("[M2]\n#FRAMES 2 0 2^0\n*", "timelines");
    expect_unsupported("PK\3\4 x = 1, y = 1\no!", "zip");
    expect_unsupported("\x89PNG\r\n", "PNG");
    expect_broken("", "no pattern found");
    expect_broken("#C only a comment\n", "no pattern found");
    expect_broken("Nothing to see, move on.\n", "line 1, column 1: no pattern found");
}

TEST(a_catagolue_address_may_end_in_any_way) {
    static const char *const endings[] = {
        "/xp2_7/b36s23/",
        "/xp2_7/b36s23?from=a&b=1",
        "/xp2_7/b36s23/#comments",
        "/xp2_7/B36/S23/?x",
        "/xp2_7?rule=b36s23#top",
        "?apgcode=xp2_7&rule=b36s23",
        "?rule=b36s23&apgcode=xp2_7",
    };
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        char address[100];
        snprintf(address, sizeof address, "https://example.org/object%s\n", endings[i]);
        expect_reading(address, "0,0 0 B36/S23 o$o$o!");
    }
    expect_reading("example.org/object/xp2_7/", "0,0 0 B3/S23 o$o$o!");
    expect_reading("example.org/object/xp2_7#a?rule=b36s23", "0,0 0 B3/S23 o$o$o!");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plaintext_needs_no_comments_and_has_ragged_rows),
        cmocka_unit_test(a_blank_line_in_plaintext_is_an_empty_row),
        cmocka_unit_test(plaintext_drawn_in_other_ways_is_refused_not_guessed),
        cmocka_unit_test(a_rule_that_a_comment_only_mentions_is_warned_of),
        cmocka_unit_test(life105_blocks_are_placed_and_merged),
        cmocka_unit_test(life106_is_absolute_coordinates),
        cmocka_unit_test(the_cells_count_for_more_than_a_wrong_signature),
        cmocka_unit_test(dblife_has_a_placement_and_run_counts),
        cmocka_unit_test(a_macrocell_root_is_centred_one_row_below_the_origin),
        cmocka_unit_test(macrocell_states_are_read_as_the_rule_has_them),
        cmocka_unit_test(a_damaged_macrocell_tree_is_refused),
        cmocka_unit_test(apgcodes_are_strips_of_columns),
        cmocka_unit_test(other_kinds_of_file_are_refused_by_name),
        cmocka_unit_test(a_catagolue_address_may_end_in_any_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
