"""The 3×3 network as circuits: VHDL for an FPGA, and op-amps and resistors for a breadboard."""
