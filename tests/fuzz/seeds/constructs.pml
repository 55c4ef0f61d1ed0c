typedef features { bool A }
features f;
mtype = { ping, pong };
typedef Pair { bit x; byte y[2] = 1 }
unsigned g : 2; Pair pair;
chan q = [2] of { mtype, Pair }; chan r[2] = [0] of { chan };
inline step(v) { v = (v < 2 -> v + 1 : 0) }
proctype child(chan c) provided (g != 3) { end: do :: c??ping, pair :: r[g & 1]?c :: timeout -> break od }
init {
    byte i;
    atomic { run child(q); for (i : 0 .. 1) { q!!ping(pair) } };
    { gd :: f.A -> r[0]!q :: else dg } unless { q?[pong] -> goto done };
    select (i : 1 .. 3);
done: d_step { step(g); assert(len(q) < _nr_pr) }
}
ltl often { [] (init@done -> <> (g == 1)) }
never { do :: g == 2 -> break :: else od }
