/* Three classes of styles.py, written by hand as a C programmer would: European roulette,
 * 100 credits in cents, 100 rounds, all-in when short.
 * Each uses houseedge's generator, and keeps the figures that a summary is made from. */
#include <stdint.h>

enum { ROUNDS = 100, CENTS = 100, BANKROLL = 100 * CENTS, POCKETS = 37 };
enum { NET, STAKED, PLAYED, DRAWDOWN, FIGURES };

typedef struct {
    uint64_t key;
    int64_t balance, peak, kept[FIGURES];
} Session;

typedef struct {
    int64_t totals[FIGURES], squares[FIGURES], most[FIGURES];
} Summary;

static inline uint64_t draw(uint64_t key, uint64_t counter) {
    uint64_t z = key + counter * 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

static inline Session begin(uint64_t root, int64_t number) {
    return (Session){draw(root, number + 1), BANKROLL, BANKROLL, {0}};
}

static inline int goes_on(const Session *s) { return s->kept[PLAYED] < ROUNDS && s->balance > 0; }

/* One spin at even money. `winners` has a bit for each winning ticket. Returns the net. */
static inline int64_t spin(Session *s, uint64_t winners, int64_t stake) {
    if (stake > s->balance) stake = s->balance;
    int ticket = (unsigned __int128)draw(s->key, ++s->kept[PLAYED]) * POCKETS >> 64;
    int64_t net = winners >> ticket & 1 ? stake : -stake;
    s->balance += net;
    s->kept[STAKED] += stake;
    if (s->balance > s->peak) s->peak = s->balance;
    if (s->peak - s->balance > s->kept[DRAWDOWN]) s->kept[DRAWDOWN] = s->peak - s->balance;
    return net;
}

static inline void end(Session *s, Summary *summary) {
    s->kept[NET] = s->balance - BANKROLL;
    for (int figure = 0; figure < FIGURES; figure++) {
        int64_t value = s->kept[figure];
        summary->totals[figure] += value;
        summary->squares[figure] += value * value;
        if (value > summary->most[figure]) summary->most[figure] = value;
    }
}

void Cancellation(uint64_t root, uint64_t winners, int64_t sessions, Summary *summary) {
    for (int64_t number = 0; number < sessions; number++) {
        Session s = begin(root, number);
        int64_t line[ROUNDS + 3];
        int first = 0, last = -1;
        while (goes_on(&s)) {
            if (first > last) first = 0, last = 2, line[0] = 1, line[1] = 2, line[2] = 3;
            int64_t stake = first == last ? line[first] : line[first] + line[last];
            if (spin(&s, winners, stake * CENTS) < 0) line[++last] = stake;
            else first++, last--;
        }
        end(&s, summary);
    }
}

void Ratchet(uint64_t root, uint64_t winners, int64_t sessions, Summary *summary) {
    for (int64_t number = 0; number < sessions; number++) {
        Session s = begin(root, number);
        double stake = 1, profit = 0, high = 0;
        while (goes_on(&s) && profit >= -80) {
            int64_t cents = stake * CENTS + 1e-10; /* 1.69 is a hair under 169 cents */
            if (!cents) break;
            int64_t net = spin(&s, winners, cents);
            profit += (double)net / CENTS;
            if (profit > high) high = profit, stake = 1;
            else if ((stake *= net < 0 ? 1.3 : 0.9) > 12) stake = 12;
        }
        end(&s, summary);
    }
}

void OnSchedule(uint64_t root, uint64_t winners, int64_t sessions, Summary *summary) {
    for (int64_t number = 0; number < sessions; number++) {
        Session s = begin(root, number);
        while (goes_on(&s)) {
            int64_t behind = (100 + (s.kept[PLAYED] + 1) / 5) * CENTS - s.balance;
            int64_t stake = behind / (3 * CENTS);
            spin(&s, winners, (stake < 1 ? 1 : stake > 10 ? 10 : stake) * CENTS);
        }
        end(&s, summary);
    }
}
