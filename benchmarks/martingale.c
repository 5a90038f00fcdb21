/* The Martingale on red, written by hand: 100 credits, 100 rounds, all-in when short.
 * Sessions run side by side without branches, so that the compiler can vectorise them.
 * It uses houseedge's generator and keeps the figures that a summary is made from. */
#include <stdint.h>

enum { LANES = 128, ROUNDS = 100, BANKROLL = 100 };
enum { NET, STAKED, PLAYED, DRAWDOWN, FIGURES };

static inline uint64_t draw(uint64_t key, uint64_t counter) {
    uint64_t z = key + counter * 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

/* `red` has a bit for each red ticket. `sessions` is a multiple of LANES. */
void martingale(uint64_t root, uint64_t red, int64_t sessions, int64_t *restrict totals,
                int64_t *restrict squares, int64_t *restrict most, int64_t *restrict balances) {
    for (int64_t first = 0; first < sessions; first += LANES) {
        uint64_t key[LANES];
        int32_t balance[LANES], want[LANES], peak[LANES], kept[FIGURES][LANES] = {0};
        for (int i = 0; i < LANES; i++) {
            key[i] = draw(root, first + i + 1);
            balance[i] = peak[i] = BANKROLL;
            want[i] = 1;
        }
        for (int round = 1; round <= ROUNDS; round++) {
            for (int i = 0; i < LANES; i++) {
                uint64_t bits = draw(key[i], round);
                uint64_t ticket = ((bits >> 32) * 38 + ((bits & 0xFFFFFFFF) * 38 >> 32)) >> 32;
                int32_t won = red >> ticket & 1;
                int32_t stake = want[i] < balance[i] ? want[i] : balance[i];
                kept[STAKED][i] += stake;
                kept[PLAYED][i] += stake > 0;
                balance[i] += won ? stake : -stake;
                want[i] = won ? 1 : 2 * stake;
                peak[i] = balance[i] > peak[i] ? balance[i] : peak[i];
                int32_t fall = peak[i] - balance[i];
                kept[DRAWDOWN][i] = fall > kept[DRAWDOWN][i] ? fall : kept[DRAWDOWN][i];
            }
        }
        for (int i = 0; i < LANES; i++) {
            kept[NET][i] = balance[i] - BANKROLL;
            balances[balance[i]]++;
        }
        for (int figure = 0; figure < FIGURES; figure++) {
            for (int i = 0; i < LANES; i++) {
                int64_t value = kept[figure][i];
                totals[figure] += value;
                squares[figure] += value * value;
                most[figure] = value > most[figure] ? value : most[figure];
            }
        }
    }
}
