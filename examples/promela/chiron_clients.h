/* The clients of the Chiron user interface's dispatcher. N artists register for two kinds of event. The dispatcher
   notifies them whenever the application raises one. */
#ifndef N
#define N 3
#endif

mtype = { enrol, leave, raise };
chan request = [0] of { mtype, byte, byte }; /* what, artist, event */
chan notify = [0] of { byte, byte };         /* artist, event */

active [N] proctype artist() {
    do
    :: request ! enrol, _pid + 1, 0
    :: request ! enrol, _pid + 1, 1
    :: request ! leave, _pid + 1, 0
    :: request ! leave, _pid + 1, 1
    :: notify ? eval(_pid + 1), _
    od
}

active proctype application() {
    do
    :: request ! raise, 0, 0
    :: request ! raise, 0, 1
    od
}

/* Each dispatcher defines add, drop and look, over its own record of each event's artists. */
#define serve(record, event)                                           \
    atomic { request ? enrol, who, event; d_step { add(record) } }     \
 :: atomic { request ? leave, who, event; d_step { drop(record) } }    \
 :: request ? raise, _, event;                                         \
    for (who : 1 .. N) {                                               \
        d_step { look(record) };                                       \
        if                                                             \
        :: found -> notify ! who, event                                \
        :: else                                                        \
        fi                                                             \
    }
