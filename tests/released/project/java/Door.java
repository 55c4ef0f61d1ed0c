class Door {
    void open() {}

    void knock() {}

    void close() {}
}
