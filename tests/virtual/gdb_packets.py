"""gdb's end of its remote protocol, for tests that need no gdb."""

import re


def exchange(link, packet):
    link.sendall(b"$%s#%02x" % (packet, sum(packet) % 256))
    return reply(link)


def reply(link):
    data = b""
    while not re.search(rb"#..$", data):
        data += link.recv(1 << 16) or b"$closed#00"
    return re.search(rb"\$(.*)#", data)[1]
