import { endianness } from 'node:os';
import koffi from 'koffi';

/** The calls into the C library. Each gives a negative number when it fails, and `errno` then tells why. */
export function loadLibc() {
  const libc = koffi.load('libc.so.6');
  const call = (declaration: string) => libc.func(declaration) as (...values: unknown[]) => number;
  return {
    errno: (): number => koffi.errno(),
    socket: call('int socket(int, int, int)'),
    bind: call('int bind(int, const void *, uint32_t)'),
    getsockname: call('int getsockname(int, void *, void *)'),
    setsockopt: call('int setsockopt(int, int, int, const void *, uint32_t)'),
    interfaceIndex: call('uint32_t if_nametoindex(const char *)'),
    eventfd: call('int eventfd(uint32_t, int)'),
    read: call('long read(int, void *, size_t)'),
    write: call('long write(int, const void *, size_t)'),
    ppoll: call('int ppoll(void *, unsigned long, const void *, const void *)'),
    close: call('int close(int)'),
  };
}

export type Libc = ReturnType<typeof loadLibc>;

/** SOCK_CLOEXEC and SOCK_NONBLOCK, which are also the flags of an eventfd. */
export const PRIVATE_NONBLOCKING = 0x80000 | 0x800;

/** Fields of C structures, in the machine's own byte order. */
export const shorts = (...values: number[]): Buffer => Buffer.from(Uint16Array.from(values).buffer);
export const ints = (...values: number[]): Buffer => Buffer.from(Int32Array.from(values).buffer);
export const intAt = (bytes: Buffer, offset: number): number => bytes[`readInt32${endianness()}`](offset);
export const shortAt = (bytes: Buffer, offset: number): number => bytes[`readUInt16${endianness()}`](offset);
