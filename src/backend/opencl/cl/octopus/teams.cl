// Octopus's walk through the dataset, by teams of 8.

// A work-item has one unit in each half of a page. Four hashes run at once, to keep enough loads under way.
INLINE void mix_dataset(Exchange exchange, const local uint* salts, local uint16* seeds, BUFFER_PARAMETERS) {
  const uint lane = LANE % TEAM;
  salts -= lane, seeds -= lane;  // To those of the team's first hash.
#pragma unroll 1
  for (uint first = 0; first < TEAM; first += 4) {
    uint4 low[4], high[4];
#pragma unroll
    for (uint n = 0; n < 4; ++n) low[n] = high[n] = ((local uint4*)(seeds + first + n))[lane % 4];
    UNROLL_SHUFFLES_BY_4
    for (uint step = 0; step < 32; ++step) {
      const uint4 own =
          (*(const local uint4*)(salts + first + ROOM_ROW * step) ^ column_of(low, step)) % PAGES;
      const uint4 pages = lane_read_words(exchange, own, step / 4, TEAM);
      uint8 loaded[4];
#pragma unroll
      for (uint n = 0; n < 4; ++n) {
        loaded[n] = (uint8)(load_unit(word_of(pages, n), lane, BUFFER_ARGUMENTS),
                            load_unit(word_of(pages, n), lane + TEAM, BUFFER_ARGUMENTS));
      }
#pragma unroll
      for (uint n = 0; n < 4; ++n) low[n] = FNV(low[n], loaded[n].lo), high[n] = FNV(high[n], loaded[n].hi);
    }
#pragma unroll
    for (uint n = 0; n < 4; ++n) ((local uint*)(seeds + first + n))[lane] = FNV(fold(low[n]), fold(high[n]));
  }
}
