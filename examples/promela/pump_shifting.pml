/* A queue of up to N ids, which moves them down at each removal. It has 2^(N+1) - 1 contents.
   The cells past `size` keep old ids, which cost no states. pump_circular.pml behaves alike. */
#include "pump_users.h"

active proctype queue() {
    byte ids[N], size, id, i;
    do
    :: size < N -> atomic { add ? id; ids[size] = id; size++ }
    :: size > 0 -> remove ! ids[0];
       d_step {
           for (i : 1 .. size - 1) { ids[i - 1] = ids[i] }
           size--
       }
    od
}
