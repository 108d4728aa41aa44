// Small patterns for rules other than Life. A test runs each one, and checks its figures.

/** @type {Record<string, {name: string, about: string, rows: string}[]>} by rule */
export const RULE_PATTERNS = {
  'B36/S23': [
    {
      name: 'Replicator',
      about: 'Copies itself after 12 generations.',
      rows: '..ooo .o..o o...o o..o ooo',
    },
    {
      name: 'Tongs',
      about: 'Period 10. Eight cells that open and close.',
      rows: '.o..o o...o oo.oo',
    },
  ],
  'B3678/S34678': [
    { name: 'Night ship', about: 'Period 14, speed c/7.', rows: '.ooo ..o ooooo .ooo ..o' },
    { name: 'Small wheel', about: 'Period 16, from five cells.', rows: 'oo .ooo' },
    { name: 'Slow wheel', about: 'Period 36.', rows: '....o ..oo oo.o ooo .oo' },
  ],
  'B2/S': [
    { name: 'Moon', about: 'Period 1, speed c.', rows: 'o..o .oo' },
    { name: 'Duoplet', about: 'Period 2. Two corners that swap.', rows: 'o .o' },
  ],
  'B3/S45678': [{ name: 'Polyp', about: 'Period 22.', rows: '.o...o ooo.ooo ooooooo .oo.oo' }],
  'B36/S125': [
    { name: 'Crawler', about: 'Period 8, speed c/8 diagonally.', rows: 'o o..o o.o . ..o' },
    { name: 'Long stirrer', about: 'Period 26, from six cells.', rows: 'o.o o..o .o.o' },
  ],
  'B368/S245': [
    { name: 'Jellyfish', about: 'Period 7, speed c/7 diagonally.', rows: '.o o.o ...o ..o' },
  ],
  'B1357/S1357': [
    {
      name: 'Letter F',
      about: 'Makes 8 copies of itself after 8 generations.',
      rows: 'ooo o oo o o',
    },
  ],
  '/2/3': [
    { name: 'Spark', about: 'Period 1, speed c. Two cells and their wake.', rows: 'o2 o2' },
    { name: 'Butterfly', about: 'Period 4, speed c/4 diagonally.', rows: '.2 o .2o2 ..o' },
    {
      name: 'Tug',
      about: 'Period 4, speed c. It tows a cloud.',
      rows: '..oo ..22 .o o2o 2.2o ...2 .2o',
    },
  ],
  '345/2/4': [
    { name: 'Fighter', about: 'Period 1, speed c.', rows: '33 22 oo' },
    { name: 'Station', about: 'Five cells that never change.', rows: '.o ooo .o' },
    { name: 'Patrol', about: 'Period 12. A spark circles a station.', rows: '..o .o.2 ooo3 .o' },
  ],
  '12/34/3': [
    { name: 'Frog', about: 'Period 5, speed c/5.', rows: 'oo ..o ..o oo' },
    { name: 'Ripple', about: 'Period 18.', rows: '.oo.oo . . 2.ooo.2 ...o' },
  ],
  '3456/2/6': [
    { name: 'Comet', about: 'Period 1, speed c.', rows: 'oo 22 33 44 55' },
    { name: 'Catherine wheel', about: 'Period 12.', rows: '.32o 4.o 5ooo ..o' },
  ],
  'B2-a/S12': [
    { name: 'Three friends', about: 'Period 6, speed c/6 diagonally.', rows: 'o o.o' },
    { name: 'Dancers', about: 'Period 14, from four cells.', rows: '...o ...o oo' },
  ],
  'B3/S2-i34q': [{ name: 'Flying T', about: 'Period 5, speed c/5.', rows: 'ooo .o' }],
  'B2/S34H': [
    { name: 'Flipper', about: 'Period 2. The smallest spinner.', rows: 'o .o' },
    { name: 'Whirl', about: 'Period 12, from five cells.', rows: '...o o ..oo .o' },
    { name: 'Slow whirl', about: 'Period 48, from six cells.', rows: 'o ..oo ...o.o .....o' },
  ],
  'B13/S13V': [
    { name: 'Letter L', about: 'Makes 4 copies of itself after 8 generations.', rows: 'o o o ooo' },
  ],
};
