/* TD(0) and Q-learning as a plain C loop over dense tables: the speed to stay close to.
   Tables are [state][action][outcome], padded to the widest. */
#include <stdint.h>

typedef struct {
    int64_t actions, outcomes, starts;
    const double *cumulative, *reward;
    const int32_t *next, *start;
    const uint8_t *terminal;
    double gamma;
} World;

static inline double uniform(uint64_t *state) {
    uint64_t z = *state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return (int64_t)((z ^ z >> 31) >> 11) * 0x1p-53;
}

static inline int64_t sample(const World *w, int64_t pair, uint64_t *dice) {
    int64_t o = pair * w->outcomes;
    if (w->outcomes > 1)
        for (double u = uniform(dice); w->cumulative[o] <= u;) o++;
    return o;
}

static inline int64_t restart(const World *w, uint64_t *dice) {
    return w->start[(int64_t)(uniform(dice) * w->starts)];
}

void td(const World *restrict w, double *restrict V, int64_t steps, double alpha, uint64_t dice) {
    for (int64_t s = restart(w, &dice); steps--;) {
        int64_t o = sample(w, s * w->actions + (int64_t)(uniform(&dice) * w->actions), &dice);
        int64_t s2 = w->next[o];
        V[s] += alpha * (w->reward[o] + w->gamma * V[s2] - V[s]);
        s = w->terminal[s2] ? restart(w, &dice) : s2;
    }
}

void q_learning(const World *restrict w, double *restrict Q, int64_t steps, double alpha,
                double epsilon, uint64_t dice) {
    const int64_t n = w->actions;
    for (int64_t s = restart(w, &dice); steps--;) {
        double *row = Q + s * n;
        int64_t a = 0;
        if (uniform(&dice) < epsilon) {
            a = uniform(&dice) * n;
        } else {
            for (int64_t b = 1, tied = 1; b < n; b++) {
                if (row[b] > row[a]) a = b, tied = 1;
                else if (row[b] == row[a] && uniform(&dice) * ++tied < 1) a = b;
            }
        }
        int64_t o = sample(w, s * n + a, &dice), s2 = w->next[o];
        double best = Q[s2 * n];
        for (int64_t b = 1; b < n; b++) best = Q[s2 * n + b] > best ? Q[s2 * n + b] : best;
        row[a] += alpha * (w->reward[o] + w->gamma * best - row[a]);
        s = w->terminal[s2] ? restart(w, &dice) : s2;
    }
}
