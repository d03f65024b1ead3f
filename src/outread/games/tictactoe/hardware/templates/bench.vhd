-- Shows both designs every position in a file, and fails unless they play the moves given there.
-- A line of the file is: the mover's cells, its rival's, basic_step's move, and look_ahead's.

library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;
use std.textio.all;
use work.hamming_network.all;

entity bench is
  generic (POSITIONS : string := "positions.txt");
end entity;

architecture simulation of bench is
  constant HALF_PERIOD : time     := 5 ns;
  constant PATIENCE    : positive := 100_000;  -- clock cycles

  signal clock, reset, start    : std_logic := '0';
  signal ready                  : std_logic;
  signal own, rival             : cell_set  := NO_CELLS;
  signal basic_move, ahead_move : unsigned(3 downto 0);
begin
  basic : entity work.basic_step
    port map (own => own, rival => rival, move => basic_move);
  ahead : entity work.look_ahead
    port map (clock => clock, reset => reset, start => start, own => own, rival => rival,
              ready => ready, move => ahead_move);

  process
    file     cases                  : text open read_mode is POSITIONS;
    variable row                    : line;
    variable own_cells, rival_cells : cell_set;
    variable basic_twin, ahead_twin : natural;
    variable count, wrong, cycles, most_cycles : natural := 0;

    procedure tick is
    begin
      clock <= '1' after HALF_PERIOD, '0' after 2 * HALF_PERIOD;
      wait for 2 * HALF_PERIOD;
    end procedure;

    procedure check(design : string; played : unsigned; expected : natural) is
    begin
      if not (played = expected) then
        wrong := wrong + 1;
        report design & " plays " & to_string(to_integer(played)) & ", not " & to_string(expected)
          & ", in " & to_string(own) & " " & to_string(rival) severity error;
      end if;
    end procedure;
  begin
    reset <= '1';
    tick;
    reset <= '0';

    while not endfile(cases) loop
      readline(cases, row);
      read(row, own_cells);
      read(row, rival_cells);
      read(row, basic_twin);
      read(row, ahead_twin);

      own   <= own_cells;
      rival <= rival_cells;
      start <= '1';
      tick;
      start <= '0';
      cycles := 1;
      while ready /= '1' loop
        assert cycles < PATIENCE report "look_ahead gives no answer" severity failure;
        tick;
        cycles := cycles + 1;
      end loop;

      check("basic_step", basic_move, basic_twin);
      check("look_ahead", ahead_move, ahead_twin);
      count       := count + 1;
      most_cycles := maximum(most_cycles, cycles);
    end loop;

    assert count > 0 report "there are no positions in " & POSITIONS severity failure;
    assert wrong = 0 report to_string(wrong) & " wrong moves" severity failure;
    report "both designs are right in " & to_string(count) & " positions; the longest search took "
      & to_string(most_cycles) & " clock cycles";
    wait;
  end process;
end architecture;
