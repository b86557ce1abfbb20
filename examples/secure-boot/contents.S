/* What an update would write: the header and the application. */
    .section .header, "a"
    .word   application_end - application
    .incbin "application.sig"

    .section .application, "a"
application:
    .incbin "application.bin"
application_end:
