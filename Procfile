worker: : "${TIEBACK_HOME:?must name a folder on a disk that lasts, since the disk of a dyno is wiped}"; exec tieback serve
