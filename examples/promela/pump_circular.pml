/* A queue of up to N ids, which moves a head and a tail round N + 1 cells.
   It has N + 1 times the states of pump_shifting.pml, and behaves alike. */
#include "pump_users.h"

#define next(i) ((i + 1) % (N + 1))

active proctype queue() {
    byte ids[N + 1], head, tail, id;
    do
    :: next(tail) != head -> atomic { add ? id; ids[tail] = id; tail = next(tail) }
    :: head != tail -> remove ! ids[head]; head = next(head)
    od
}
