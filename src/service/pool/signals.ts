/**
 * The watchdog ends its process with a signal that says why. V8 aborts when its heap is full.
 * This file imports nothing, since every command waits for the watchdog's thread to load it.
 */
export const OUT_OF_TIME = 'SIGALRM';
export const OUT_OF_MEMORY = 'SIGUSR2';
