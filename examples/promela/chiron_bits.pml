/* Chiron's dispatcher, which keeps a bit for each event and artist. Each event has 2^N values. */
#include "chiron_clients.h"

inline look(bits) { found = bits[who - 1] }
inline add(bits) { bits[who - 1] = true }
inline drop(bits) { bits[who - 1] = false }

active proctype dispatcher() {
    bool first[N], second[N];
    byte who;
    bool found;
    do
    :: serve(first, 0)
    :: serve(second, 1)
    od
}
