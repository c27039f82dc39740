<dialogue>
  <var name="coins" value="3"/>
  <command name="ringBell"><param name="times" type="int"/></command>
  <function name="playerName" returns="string" default="stranger"/>

  <block id="landing">
    <say who="Odile">Last crossing tonight, {playerName()}. Two coins.</say>
    <choice>
      <option text="Pay her" if="coins ge 2" goto="crossing"/>
      <option text="Wait for morning"><say who="Odile">Then mind the damp.</say></option>
    </choice>
  </block>

  <block id="crossing">
    <set var="coins" to="coins - 2"/>
    <camera>
      <shot follow="Ferry" offset="0 2 -6" turn="15 0 0" fov="40"/>
      <ringBell times="2"/>
      <shake distance="0.05" angle="1" seconds="0.6"/>
      <say who="Odile">Hold on. That leaves you {coins}.</say>
    </camera>
  </block>
</dialogue>
