"""Finding and opening the serial port."""

import errno

import serial
from serial.tools import list_ports

from mupq.base.errors import UsageError
from mupq.model.platforms import Platform

ST_LINK_VENDOR = 0x0483
BUSY = "is busy: close the terminal or the other run that has it open"
FORBIDDEN = "is forbidden: join the group that owns it (on Debian, dialout) and log in again"
TROUBLES: dict[int | None, str] = {
    errno.ENOENT: "is missing: plug the adapter in, or name another with --uart",
    errno.EBUSY: BUSY,
    errno.EWOULDBLOCK: BUSY,  # from pyserial's lock
    errno.EACCES: FORBIDDEN,
    errno.EPERM: FORBIDDEN,
}


def _found() -> str:
    ports = [f"{port.device} ({port.description})" for port in sorted(list_ports.comports())]
    return f"ports found: {', '.join(ports) or 'none'}"


def find(through_st_link: bool) -> str:
    """A Nucleo's port is in its ST-LINK. A Discovery's ST-LINK has one too, wired to nothing."""
    usb = [port for port in list_ports.comports() if port.vid is not None]
    candidates = [port for port in usb if (port.vid == ST_LINK_VENDOR) == through_st_link]
    if len(candidates) != 1:
        problem = "several ports" if candidates else "no port"
        raise UsageError(f"{problem} could be the board's: name it with --uart; {_found()}")
    return str(candidates[0].device)


def open_port(device: str, baud: int) -> serial.Serial:
    """Opening also drains what had arrived before."""
    try:
        return serial.Serial(device, baud, timeout=0, write_timeout=30, exclusive=True)
    except serial.SerialException as error:
        trouble = TROUBLES.get(error.errno, f"cannot be opened as a serial port ({error})")
        raise UsageError(f"{device} {trouble}; {_found()}") from None


def usable(platform: Platform, named: str | None) -> str:
    device = named or find(through_st_link=not platform.serial_adapter)
    open_port(device, platform.baud).close()
    return device
